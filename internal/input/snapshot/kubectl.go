package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"path"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
)

// pageSize is kubectl's own.
const pageSize = "500"

// kubectl asks for one page at a time with `kubectl get --raw`. A plain `kubectl get`
// would hold all objects of a kind in memory, with their values, before it prints one.
type kubectl struct {
	context string
}

// refusal is an answer of the server that leaves one kind unknown.
type refusal string

const (
	errForbidden refusal = "you may not list it"
	errNotServed refusal = "the cluster does not serve it"
)

func (r refusal) Error() string { return string(r) }

// command returns a `kubectl get`, which is all that a snapshot runs.
func (k kubectl) command(ctx context.Context, args ...string) *exec.Cmd {
	args = append([]string{"get"}, args...)
	if k.context != "" {
		args = append(args, "--context="+k.context)
	}
	return exec.CommandContext(ctx, "kubectl", args...)
}

// connect makes the first request, for which the user may have to log in, and returns the cluster's version.
func connect(ctx context.Context, o Options) (k kubectl, version string, err error) {
	k.context = o.Context
	cmd := k.command(ctx, "--raw", "/version")
	cmd.Stdin, cmd.Stderr = o.Stdin, o.Stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return k, "", errors.New("a snapshot needs kubectl, which is not on PATH")
	} else if err != nil {
		return k, "", fmt.Errorf("kubectl could not reach the cluster: %w", err)
	}
	var answer struct{ GitVersion string }
	if err = json.Unmarshal(out, &answer); err == nil {
		_, err = cluster.ParseVersion(answer.GitVersion)
	}
	if err != nil {
		return k, "", fmt.Errorf("reading the cluster's version: %w", err)
	}
	return k, answer.GitVersion, k.checkRoute(ctx)
}

// checkRoute makes sure that --raw reads the cluster that kubectl otherwise does. Before 1.34 it drops
// the path of the server's address, and behind a proxy such as Rancher that leads to another cluster.
func (k kubectl) checkRoute(ctx context.Context) error {
	// Without the right to read the namespace there is nothing to compare.
	uid, _ := k.command(ctx, "namespace", "default", "--output=jsonpath={.metadata.uid}").Output()
	var raw struct{ Metadata struct{ UID string } }
	err := k.get(ctx, "/api/v1/namespaces/default", func(decoder *json.Decoder) error { return decoder.Decode(&raw) })
	if len(uid) > 0 && (err != nil || string(uid) != raw.Metadata.UID) {
		return errors.New("`kubectl get --raw` does not reach the cluster of this context; behind a proxy it needs kubectl 1.34 or later")
	}
	return nil
}

// get lets read decode the server's answer as it comes.
func (k kubectl) get(ctx context.Context, target string, read func(*json.Decoder) error) error {
	var stderr bytes.Buffer
	cmd := k.command(ctx, "--raw", target)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	readErr := read(json.NewDecoder(stdout))
	_, _ = io.Copy(io.Discard, stdout) // Left waiting on a full pipe, kubectl would never end.
	switch err, said := cmd.Wait(), strings.TrimSpace(stderr.String()); {
	case err == nil:
		return readErr
	case strings.Contains(said, "Error from server (Forbidden)"):
		return errForbidden
	case strings.Contains(said, "Error from server (NotFound)"):
		return errNotServed
	default:
		return fmt.Errorf("kubectl failed: %s", cmp.Or(said, err.Error()))
	}
}

// list reads a kind in one namespace, or for "" in all.
func (k kubectl) list(ctx context.Context, kind, namespace string) ([]item, error) {
	api := apis[kind]
	query := url.Values{"limit": {pageSize}}
	if api.selector != "" {
		query.Set("fieldSelector", api.selector)
	}
	var items []item
	for {
		var next string
		err := k.get(ctx, api.path(namespace)+"?"+query.Encode(), func(decoder *json.Decoder) (err error) {
			next, err = readPage(decoder, func() error {
				item, err := readItem(kind, decoder)
				items = append(items, item)
				return err
			})
			return err
		})
		if err != nil || next == "" {
			return items, err
		}
		query.Set("continue", next)
	}
}

// getOne reads one object of a kind that has no namespace.
func (k kubectl) getOne(ctx context.Context, kind, name string) (items []item, err error) {
	err = k.get(ctx, path.Join(apis[kind].path(""), name), func(decoder *json.Decoder) error {
		item, err := readItem(kind, decoder)
		if err == nil {
			items = append(items, item)
		}
		return err
	})
	return items, err
}

// readPage calls decodeItem at each item of a list, and returns the token for the next page, if there is one.
func readPage(decoder *json.Decoder, decodeItem func() error) (next string, err error) {
	if token, err := decoder.Token(); token != json.Delim('{') {
		return "", cmp.Or(err, errNoList)
	}
	var metadata struct{ Continue string }
	hasItems := false
	for err == nil && decoder.More() {
		var key json.Token
		switch key, err = decoder.Token(); key {
		case nil:
		case "items":
			hasItems, err = true, readItems(decoder, decodeItem)
		case "metadata":
			err = decoder.Decode(&metadata)
		default:
			err = decoder.Decode(new(blank))
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if err == nil && !hasItems {
		err = errNoList
	}
	return metadata.Continue, err
}

var errNoList = errors.New("the answer is not a list of objects")

func readItems(decoder *json.Decoder, decodeItem func() error) error {
	switch token, err := decoder.Token(); {
	case err != nil || token == nil: // An empty list may be null.
		return err
	case token != json.Delim('['):
		return errNoList
	}
	for decoder.More() {
		if err := decodeItem(); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}
