//go:build unix

package main

// comparison sets a job against a baseline. The limits are on the job's share of the baseline's cost; 0 is none.
type comparison struct {
	name               string
	job, baseline      job
	maxTime, maxMemory float64
}

var comparisons = []comparison{
	{"check 60 patches / kustomize", check(patched(60)), build(patched(60)), 1.5, 0},
	{"check 300 patches / kustomize", check(patched(300)), build(patched(300)), 1.5, 0},
	{"fix 60 patches / kustomize", fix(patched(60)), build(patched(60)), 4, 0},
	{"fix 300 patches / kustomize", fix(patched(300)), build(patched(300)), 4, 0},
	{"check tree / kustomize", check(apps), build(apps), 0.5, 0},
	{"check --since / check", checkSince(apps), check(apps), 0.1, 0},

	{"filter / " + firstCommit, filter(podmend, list(7)), filter(firstPodmend, list(7)), 1, 0},
	// The ratio of the times depends on the processor.
	{"filter / no-op", filter(podmend, list(7)), filter(noop, list(7)), 0, 0.2},
	{"check / kube-score", checkStream(plain(1)), score(plain(1)), 0.33, 0},
	{"ten broken / no-op", repair(broken(10)), filter(noop, broken(10)), 2, 0},

	{"tenfold input", filter(podmend, list(10)), tenth(filter(podmend, list(1))), 12, 0},
	// These sizes make the small run collect garbage too, so that the ratio shows growth alone.
	{"tenfold namespace", filter(podmend, crowded(30_000)), tenth(filter(podmend, crowded(3_000))), 12, 0},
	{"tenfold repairs", repair(broken(20_000)), tenth(repair(broken(2_000))), 12, 0},
	{"tenfold apps", check(smallApps(1_000)), tenth(check(smallApps(100))), 12, 0},
	// A pod with more than 256 containers or 1,024 mounts is not analysed.
	{"tenfold containers", filter(podmend, wide("containers", 250)), tenth(filter(podmend, wide("containers", 25))), 12, 0},
	{"tenfold mounts", filter(podmend, wide("mounts", 1_000)), tenth(filter(podmend, wide("mounts", 100))), 12, 0},
}

// tenth runs a small job ten times for each sample, which then lasts as long as one of the large job.
// A single short run may fall into a quiet moment of the machine, and a long one never does.
func tenth(small job) job {
	small.repeats = 10
	return small
}

func filter(p program, in stream) job {
	return job{program: p, input: in, prints: "kind: ResourceList", times: 1}
}

func repair(in stream) job {
	return job{program: podmend, input: in, prints: "repair: applied", times: in.repairs}
}

func checkStream(in stream) job {
	return job{program: podmend, args: []string{"check", "-"}, input: in, maxExit: 1, prints: "Followed ", times: 1}
}

func score(in stream) job {
	return job{program: kubeScore, args: []string{"score", "-"}, input: in, maxExit: 1}
}

func check(in tree) job {
	return job{program: podmend, args: []string{"check", "."}, input: in, maxExit: 2, prints: "Followed ", times: 1}
}

func checkSince(in tree) job {
	return job{program: podmend, args: []string{"check", "--since", "HEAD"}, input: in, maxExit: 1, prints: "reach 1 app;", times: 1}
}

func fix(in tree) job {
	return job{program: podmend, args: []string{"fix", "."}, input: in, changesInput: true, prints: "Wrote ", times: 1}
}

func build(in tree) job {
	return job{program: kustomize, args: []string{"build"}, input: in, onEach: overlays, maxExit: 1}
}
