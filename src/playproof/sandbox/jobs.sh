# Runs inside the sandbox for as long as it lasts, and starts and stops its jobs.
#
# Arguments: the folder of jobs, the cap on processes (empty for none), the cap on a file's size in kB.
# Reads "start N" (runs N.sh, with its output in N.log) and "stop N". Writes "ready", then "N STATUS" as each job ends.

set -m # Each job gets a process group, so that stopping it stops what it started.
[ -n "$2" ] && ulimit -u "$2"
ulimit -c 0 -f "$3"
exec 2>/dev/null
groups=()
echo ready

while read -r verb n; do
    # The number of a group that has gone may be given to someone else's.
    for old in "${!groups[@]}"; do kill -0 -- "-${groups[old]}" || unset "groups[old]"; done
    if [ "$verb" = start ]; then
        (
            bash "$1/$n.sh" </dev/null >"$1/$n.log" 2>&1
            echo "$n $?"
        ) &
        groups[n]=$!
        disown
    else
        kill -KILL -- "-${groups[n]}"
        echo "$n 137"
    fi
done

# Playproof has gone. Outside bubblewrap, nothing else would end the jobs.
for group in "${groups[@]}"; do kill -KILL -- "-$group"; done
