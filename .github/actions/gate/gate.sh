#!/usr/bin/env bash
# Runs the self-test, writes the step summary, and runs the gate on what a change adds.
# action.yml passes everything in the environment, so that no input or branch name can become code.
set -euo pipefail

# has_commit fetches a commit that the checkout lacks, such as one that a forced push has replaced.
has_commit() {
	git cat-file -e "$1^{commit}" 2>/dev/null || git fetch --quiet --no-tags origin "$1" 2>/dev/null
}

# base_of_event prints the commit that the change started from, or nothing if the whole catalog is new.
base_of_event() {
	case $GITHUB_EVENT_NAME in
	pull_request | pull_request_target)
		# By default, HEAD merges the pull request into the base branch as it is now. The event's own base may be older.
		if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]] && git rev-parse --quiet --verify HEAD^2 >/dev/null; then
			echo HEAD^1
		else
			echo "$PULL_REQUEST_BASE"
		fi
		;;
	merge_group)
		# A queue may add several commits, of which HEAD^1 would leave only the last.
		echo "$MERGE_GROUP_BASE"
		;;
	push)
		# For the first push of a branch, the commit before is all zeros.
		if [[ $PUSH_BEFORE == *[!0]* ]] && has_commit "$PUSH_BEFORE"; then
			echo "$PUSH_BEFORE"
		elif [[ $GITHUB_REF != "refs/heads/$DEFAULT_BRANCH" ]]; then
			echo "origin/$DEFAULT_BRANCH"
		fi
		;;
	esac
}

if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
	git fetch --quiet --no-tags --unshallow origin || echo "Could not fetch the history. Set fetch-depth: 0 on actions/checkout." >&2
fi

base=${INPUT_BASE:-$(base_of_event)}
read -ra arguments <<<"${INPUT_FLAGS//$'\n'/ } ${base:+--base=$base} --"
while IFS= read -r path; do
	[[ -z $path ]] || arguments+=("$path")
done <<<"$INPUT_PATHS"

overlap --self-test "${arguments[@]}"
# The gate's own run, below, decides the exit status and annotates the files.
overlap --format markdown "${arguments[@]}" >>"$GITHUB_STEP_SUMMARY" || true
overlap "${arguments[@]}"
