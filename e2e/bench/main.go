//go:build unix

// Bench runs podmend and its baselines as whole processes, side by side, and
// prints the ratios. Run it from the root of the repository. See docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"text/tabwriter"
)

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.podmend, "podmend", "bin/podmend", "the `program` to measure")
	flag.StringVar(&b.baselines, "baselines", "", "a `folder` whose programs, such as kustomize, need not be built")
	flag.StringVar(&b.inputs, "inputs", "", "a `folder` whose files, such as list-7.yaml or apps/*.yaml, take the place of generated inputs")
	flag.IntVar(&b.runs, "runs", 5, "how many runs each median is taken from")
	only := flag.String("only", "", "make only the comparisons that match this `regexp`")
	flag.Parse()
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

// bench keeps inputs and outputs in files. It has to stay small, since Linux
// counts the peak memory of a process towards that of its children.
type bench struct {
	podmend, baselines, inputs string
	runs                       int
	// scratch is a temporary folder.
	scratch string
}

func (b bench) run(only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	if _, err := os.ReadDir(b.inputs); b.inputs != "" && err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "podmend-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "comparison\twall ms\tCPU ms\tpeak MiB\ttime ratio\tmemory ratio")
	met := true
	for _, c := range comparisons {
		if !wanted.MatchString(c.name) {
			continue
		}
		log.Printf("measuring %s", c.name)
		costs, err := b.measure(c.job, c.baseline)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		ours, theirs := costs[0], costs[1]
		time, memory := ratio{ours.wall / theirs.wall, c.maxTime}, ratio{ours.peak / theirs.peak, c.maxMemory}
		met = met && time.isMet() && memory.isMet()
		fmt.Fprintf(table, "%s\t%.1f / %.1f\t%.0f / %.0f\t%.0f / %.0f\t%s\t%s\n",
			c.name, ours.wall, theirs.wall, ours.cpu, theirs.cpu, ours.peak, theirs.peak, time, memory)
	}
	if err := table.Flush(); err != nil || met {
		return err
	}
	return errors.New("a ratio is past its limit")
}

// ratio is a job's share of its baseline's cost. A limit of 0 is none.
type ratio struct{ value, limit float64 }

func (r ratio) isMet() bool { return r.limit == 0 || r.value <= r.limit }

func (r ratio) String() string {
	switch {
	case r.limit == 0:
		return fmt.Sprintf("%.2f", r.value)
	case r.isMet():
		return fmt.Sprintf("%.2f (limit %g)", r.value, r.limit)
	}
	return fmt.Sprintf("%.2f (PAST %g)", r.value, r.limit)
}
