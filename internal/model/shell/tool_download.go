package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

// Download is a URL that curl or wget fetches.
type Download struct {
	Call *Call
	URL  Word
	// FailsOnError is false for curl without -f, which saves the error page.
	FailsOnError bool
	// FollowsRedirects is false for curl without -L.
	FollowsRedirects bool
	// Options is the first argument that holds only short options without values, if any.
	Options Word
	// BuiltInTLS is the version of BusyBox whose own TLS code makes the connection, or "".
	BuiltInTLS string
	// Proxy names the variable that sets a proxy, if BusyBox's wget meets one for an https URL.
	Proxy string
	// Discarded is set when nothing takes the body.
	Discarded bool
	// Guarded is set when the script expects that it may fail.
	Guarded bool
}

// Made reports whether a file with that origin came from the download.
func (d *Download) Made(o *vfs.Origin) bool {
	return o.URL == d.URL.Text && o.At.SameStart(d.URL.At)
}

// HasOldTLS reports whether the download is over https, by a BusyBox whose hello many servers refuse.
func (d *Download) HasOldTLS() bool {
	return strings.HasPrefix(d.URL.Text, "https://") && versionBefore(d.BuiltInTLS, 1, 36)
}

func (t *tool) curl() {
	args, ok := t.parse("f,fail,fail-with-body L,location,location-trusted o,output= O,remote-name create-dirs output-dir= url= " +
		"s,silent S,show-error k,insecure v,verbose #,progress-bar no-progress-meter 4,ipv4 6,ipv6 g,globoff compressed tlsv1.2 tlsv1.3 " +
		"n,netrc retry-connrefused retry-all-errors H,header= u,user= A,user-agent= x,proxy= m,max-time= connect-timeout= retry= " +
		"retry-delay= retry-max-time= cacert= cert= key= proto= netrc-file= noproxy= X,request= d,data= w,write-out= I,head")
	urls := slices.Concat(args.operands, args.values("url"))
	oneFile := len(urls) == 1 && len(args.values("o")) <= 1
	savesAnswer := args.has("w", "I", "X", "d") && args.has("o", "O") && !discards(args)
	if !ok || !oneFile || savesAnswer {
		t.giveUp()
		return
	}
	d := Download{URL: urls[0], FailsOnError: args.has("f"), FollowsRedirects: args.has("L")}
	file, toFile := args.value("o")
	if isNamedByURL := args.has("O") || strings.Contains(file.Text, "#"); isNamedByURL && listsURLs(args, d.URL) {
		t.giveUp()
		return
	}
	if args.has("O") {
		file, toFile = remoteName(d.URL), true
	}
	if dir, given := args.value("output-dir"); given && toFile {
		file = dir.part(dir.Text + "/" + file.Text)
	}
	if args.has("w", "I", "X", "d") {
		// A request to an API, whose answer is not a file.
		t.print(Unknown)
		t.doubt()
		return
	}
	if toFile && args.has("create-dirs") {
		t.makeDirs(file.part(path.Dir(file.Text)))
	}
	t.fetch(args, d, file, toFile)
}

// listsURLs reports whether curl makes several URLs of one, as it does of {a,b} and [1-3].
func listsURLs(args arguments, url Word) bool {
	return !args.has("g") && strings.ContainsAny(url.Text, "{[")
}

func discards(args arguments) bool {
	file, _ := args.value("o")
	return isDevice(file.Text) && !args.has("O")
}

func (t *tool) wget() {
	args, ok := t.parseOperands("O,output-document= P,directory-prefix= q,quiet S,server-response c,continue v,verbose spider no-check-certificate " +
		"no-verbose show-progress progress= retry-connrefused waitretry= https-only header= U,user-agent= T,timeout= t,tries= user= password= n=")
	verbosity, given := args.value("n")
	otherOption, joinsFiles := given && verbosity.Text != "v", args.has("O") && len(args.operands) > 1
	if !ok || otherOption || joinsFiles {
		t.giveUp()
		return
	}
	if !args.has("O") {
		t.manner = Creates
	}
	if args.has("spider") {
		t.doubt()
		return
	}
	for _, url := range args.operands {
		d := Download{URL: url, FailsOnError: true, FollowsRedirects: true, BuiltInTLS: t.builtInTLS(), Proxy: t.unusableProxy(url)}
		file, named := args.value("O")
		if !named {
			file = remoteName(url)
			if dir, given := args.value("P"); given {
				t.wgetPrefix(dir)
				file = dir.part(dir.Text + "/" + file.Text)
			}
		}
		// BusyBox refuses a file that is there, and GNU wget saves beside it.
		if old := t.look(file, true); !named && !args.has("c") && old.Exists() == vfs.Yes {
			if t.isBusyBox() != vfs.Yes {
				t.giveUp()
			} else {
				t.need(vfs.No, Exists, url, old)
			}
			return
		}
		t.fetch(args, d, file, true)
	}
}

// wgetPrefix follows -P: GNU wget makes the directory, and BusyBox does not.
func (t *tool) wgetPrefix(dir Word) {
	nearest := dir
	for t.look(nearest, false).Node == nil && nearest.Text != path.Dir(nearest.Text) {
		nearest.Text = path.Dir(nearest.Text)
	}
	switch {
	case dir.Text == "" || t.look(nearest, true).Is(vfs.Dir) == vfs.No:
		t.giveUp() // GNU wget removes a file that is in the way.
	case t.isBusyBox() == vfs.Yes || t.look(dir, true).Node != nil:
	case t.isBusyBox() == vfs.No:
		t.makeDirs(dir)
	default:
		t.giveUp()
	}
}

// builtInTLS returns BusyBox's version, unless its wget has a helper that speaks TLS for it, as Alpine's has.
func (t *tool) builtInTLS() string {
	if t.isBusyBox() != vfs.Yes || t.Facts == nil {
		return ""
	}
	for _, helper := range lists().TLSHelpers {
		if program, fault := t.find(Word{Text: helper}); fault == nil && (program.Node == nil || !program.Node.Program().BusyBox) {
			return ""
		}
	}
	return t.Facts.Tools.BusyBox
}

// unusableProxy returns the variable that sets a proxy for an https download by BusyBox, which has no CONNECT.
// It sends the request in plain text to http_proxy, whatever no_proxy says, and ignores https_proxy.
func (t *tool) unusableProxy(url Word) string {
	if t.isBusyBox() != vfs.Yes || !strings.HasPrefix(url.Text, "https://") {
		return ""
	}
	isSet := func(name string) bool { return t.vars.get(name).exported && t.vars.get(name).text != "" }
	if isSet("http_proxy") {
		return "http_proxy"
	}
	for _, name := range []string{"https_proxy", "HTTPS_PROXY"} {
		if isSet(name) && !isSet("no_proxy") && !isSet("NO_PROXY") {
			return name
		}
	}
	return ""
}

// remoteName is the file that a URL is saved as.
func remoteName(url Word) Word {
	name := path.Base(url.Text)
	namesFile := strings.Count(url.Text, "/") >= 3 && !url.hasFinalSlash()
	if !namesFile || strings.ContainsAny(url.Text, "?#%") || !Known(name) {
		name = "./" + Unknown
	}
	return url.part(name)
}

func (t *tool) fetch(args arguments, d Download, file Word, toFile bool) {
	toFile = toFile && file.Text != "-" && file.Text != "/dev/stdout"
	d.Call, d.Guarded, d.Options = t.call, t.guarded, plainOptions(args)
	d.Discarded = t.stdout.origin == discarded || t.stdout == t.log
	if toFile {
		d.Discarded = isDevice(file.Text)
	}
	body := stream{text: Unknown, origin: &vfs.Origin{At: d.URL.At, Container: t.Container, URL: d.URL.Text}}
	if !t.call.InImage() && !slices.ContainsFunc(t.result.Downloads, func(old *Download) bool { return old.Made(body.origin) }) {
		t.result.Downloads = append(t.result.Downloads, &d)
	}
	if t.failingDownload != nil && t.failingDownload.Made(body.origin) {
		t.downloadFailed, body.origin.Broken = true, true
		if d.FailsOnError {
			body.text, t.failing = "", true
		}
		if t.failing && toFile && !t.opensFirst(args) {
			return
		}
	}
	// A download is taken to work, except by a script that has a plan for when it does not.
	if t.guarded || d.Discarded {
		t.doubt()
	}
	switch {
	case !toFile:
		t.emit(body)
	case d.Discarded:
	case Known(file.Text):
		t.write(file, t.look(file, true), body, false)
	default:
		t.changeAnything(t.knownPart(file), file, body.origin)
	}
}

// opensFirst reports whether the file is made before the server answers, which only GNU's wget -O does.
func (t *tool) opensFirst(args arguments) bool {
	return t.call.Name() == "wget" && args.has("O") && t.isBusyBox() == vfs.No
}

func plainOptions(args arguments) Word {
	for _, o := range args.options {
		if letters := o.word.Text[1:]; strings.Trim(letters, "fsSLkv#") == "" {
			return *o.word
		}
	}
	return Word{}
}

// inspect notes a program that may look at what a failed download left.
func (s *shell) inspect(c *Call) {
	if !s.downloadFailed {
		return
	}
	broken := func(o *vfs.Origin) bool { return o.Broken }
	s.inspected = s.inspected || s.stdin.origin.Matches(broken) || slices.ContainsFunc(c.Words, func(w Word) bool {
		n := s.fs.Resolve(s.absolute(w.Text), nil).Node
		checksSums := w.Text == "-c" || w.Text == "--check"
		return !Known(w.Text) || checksSums || n.Holds(broken)
	})
}
