//go:build unix

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is in milliseconds and MiB.
type cost struct{ wall, cpu, peak float64 }

func costOf(state *os.ProcessState, wall time.Duration) cost {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" { // It counts bytes, where Linux counts KiB.
		peak /= 1 << 10
	}
	return cost{wall.Seconds() * 1000, (state.UserTime() + state.SystemTime()).Seconds() * 1000, peak}
}

// plus returns the cost of one job after another.
func (c cost) plus(next cost) cost {
	return cost{c.wall + next.wall, c.cpu + next.cpu, max(c.peak, next.peak)}
}

// measure returns the median cost of each job. They take turns, so that a busy moment hits all alike.
func (b bench) measure(jobs ...job) (medians []cost, err error) {
	at := make([]paths, len(jobs))
	for i, j := range jobs {
		if at[i], err = b.prepare(j); err != nil {
			return nil, err
		}
	}
	// Short jobs are noisy, and cheap to repeat.
	const leastTime = 2 * time.Second
	samples := make([][]cost, len(jobs))
	for start := time.Now(); len(samples[0]) < b.runs || time.Since(start) < leastTime; {
		for i, j := range jobs {
			c, err := j.sample(at[i])
			if err == nil && j.changesInput {
				at[i], err = b.prepare(j)
			}
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	for _, costs := range samples {
		medians = append(medians, cost{
			wall: median(costs, func(c cost) float64 { return c.wall }),
			cpu:  median(costs, func(c cost) float64 { return c.cpu }),
			peak: median(costs, func(c cost) float64 { return c.peak }),
		})
	}
	return medians, nil
}

// sample returns the mean cost of a job's repeats.
func (j job) sample(at paths) (cost, error) {
	var sum cost
	n := max(j.repeats, 1)
	for range n {
		c, err := j.run(at)
		if err != nil {
			return cost{}, err
		}
		sum = sum.plus(c)
	}
	return cost{sum.wall / float64(n), sum.cpu / float64(n), sum.peak}, nil
}

// prepare gives a job its program and a new copy of its input.
func (b bench) prepare(j job) (paths, error) {
	program, err := b.locate(j.program)
	if err != nil {
		return paths{}, err
	}
	dir, err := os.MkdirTemp(b.scratch, "input-")
	if err != nil {
		return paths{}, err
	}
	input, err := j.input.create(dir, b.inputs)
	return paths{program, input, filepath.Join(b.scratch, "output")}, err
}

func median(costs []cost, of func(cost) float64) float64 {
	values := make([]float64, len(costs))
	for i, c := range costs {
		values[i] = of(c)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
