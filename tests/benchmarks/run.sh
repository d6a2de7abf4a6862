#!/usr/bin/env bash
# Every benchmark behind docs/measurements.md. Pass a folder of NIST's .dat files to include those.
set -euo pipefail
here=$(dirname "$0")

python "$here/speed.py"
python "$here/reference.py"
python "$here/audit_speed.py"
python "$here/faults.py" --batch sixth --causes
python "$here/false_alarms.py" --jobs 2
python "$here/mutants.py"
python "$here/spec_mutants.py"
[ $# = 0 ] || python "$here/nist.py" "$1"
