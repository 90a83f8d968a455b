#!/usr/bin/env bash
# Builds a course's gradescope.zip in a fresh Debian, as Gradescope does, and grades the masters
# there with and without Landlock. Needs root and debootstrap.
# Usage: gradescope.sh COURSE NEW_FOLDER
set -euo pipefail
course=$1 root=$2
[ -e "$root/etc/debian_version" ] || debootstrap --variant=minbase --include=ca-certificates bookworm "$root"
cp /etc/hosts /etc/resolv.conf "$root/etc"
cp -r /usr/local/share/ca-certificates "$root/usr/local/share"

inside() {
  # shellcheck disable=SC2016
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" env -C /autograder "$@"' \
    "$root" "$@"
}

mkdir -p "$root"/autograder/{submission,results}
unzip -q "$course/gradescope.zip" -d "$root/autograder/source"
cp "$root/autograder/source/run_autograder" "$(dirname "$0")/without_landlock.py" "$root/autograder"
inside update-ca-certificates
inside source/setup.sh

cp "$course"/source/kmeans/*.ipynb "$root/autograder/submission"
for wrapper in env "/opt/kmeans/bin/python without_landlock.py"; do
  rm -f "$root/autograder/results/results.json"
  # shellcheck disable=SC2086
  inside $wrapper ./run_autograder
  inside python3 -c "
import json
results = json.load(open('results/results.json'))
print('score', results['score'])
assert all(test['score'] == test['max_score'] for test in results['tests'])"
done
