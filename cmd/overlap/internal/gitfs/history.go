package gitfs

import (
	"context"
	"strconv"
	"strings"
)

// FirstCommits returns when each Markdown file below a folder was first added, in seconds. It is empty outside a repository.
func FirstCommits(ctx context.Context, folder string) map[string]int64 {
	log, _ := repository{ctx, folder}.run("log", "-z", "--no-show-signature", "--no-renames", "--diff-filter=A", "--relative", "--name-only", "--format=/%at", "--", ":(icase)*.md")
	times, time := map[string]int64{}, int64(0)
	for field := range strings.SplitSeq(log, "\x00") {
		field = strings.TrimPrefix(field, "\n")
		if seconds, isCommit := strings.CutPrefix(field, "/"); isCommit {
			time, _ = strconv.ParseInt(seconds, 10, 64)
		} else {
			times[field] = time // The log goes back in time.
		}
	}
	return times
}
