//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"time"
)

// job is a command with its input.
type job struct {
	// repeats is how many runs make one sample, if more than one.
	repeats int
	program program
	args    []string
	input   input
	// onEach, if set, is a pattern of paths in the input. The command runs on each in turn.
	onEach string

	changesInput bool
	// maxExit is the highest exit code of a run that counts. Given inputs have faults, and some apps do not build.
	maxExit int
	// prints is a text that the output must have so many times, so that a podmend that gives up does not count as fast.
	prints string
	times  int
}

// input is a stream, which a job gets as its standard input, or a tree, in which it runs.
type input interface {
	// create returns the path of the input, which it writes to an empty folder. Files in given take the place of generated ones.
	create(dir, given string) (string, error)
}

// paths are where the program, the input and the output of a job are.
type paths struct{ program, input, output string }

func (j job) run(at paths) (total cost, err error) {
	if j.onEach == "" {
		return j.runOnce(at, j.args)
	}
	names, err := fs.Glob(os.DirFS(at.input), j.onEach)
	if len(names) == 0 {
		return cost{}, errors.Join(err, fmt.Errorf("nothing matches %s", j.onEach))
	}
	for _, name := range names {
		c, err := j.runOnce(at, append(slices.Clip(j.args), name))
		if err != nil {
			return cost{}, err
		}
		total = total.plus(c)
	}
	return total, nil
}

func (j job) runOnce(at paths, args []string) (cost, error) {
	out, err := os.Create(at.output)
	if err != nil {
		return cost{}, err
	}
	defer out.Close()
	cmd := exec.Command(at.program, args...)
	cmd.Stdout = out
	if _, isTree := j.input.(tree); isTree {
		cmd.Dir = at.input
	} else {
		in, err := os.Open(at.input)
		if err != nil {
			return cost{}, err
		}
		defer in.Close()
		cmd.Stdin = in
	}
	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)
	if code := cmd.ProcessState.ExitCode(); code >= 0 && code <= j.maxExit {
		err = j.checkOutput(at.output)
	}
	if err != nil {
		return cost{}, fmt.Errorf("%s %v: %w", j.program, args, err)
	}
	return costOf(cmd.ProcessState, wall), nil
}

func (j job) checkOutput(path string) error {
	out, err := os.Open(path)
	if err != nil {
		return err
	}
	defer out.Close()
	const longestLine = 1 << 28
	lines, times := bufio.NewScanner(out), 0
	for lines.Buffer(nil, longestLine); lines.Scan(); {
		times += bytes.Count(lines.Bytes(), []byte(j.prints))
	}
	if times < j.times {
		return fmt.Errorf("it printed %q %d times, not %d", j.prints, times, j.times)
	}
	return lines.Err()
}
