"""A bundled adapter's operations are shared out among processes."""

from pathlib import Path


def test_the_number_of_jobs_changes_neither_the_report_nor_the_baseline(project):
    def outcome(jobs):
        only = "--only sigmoid --only softmax --only entropy --only logit"
        run = project.check(f"reference {only} --jobs {jobs} --baseline {jobs}.json --update-baseline")
        # How far a ladder gets depends on the machine.
        results = [(result["requirement"], result["status"]) for result in run.report["results"]]
        return run.status, run.report["operations_checked"], results, Path(f"{jobs}.json").read_text()

    alone = outcome(1)
    assert alone[:2] == (0, ["logit", "sigmoid", "softmax", "entropy"])
    assert outcome(3) == alone
