"""How far a sparse fit's predictions are from the optimal ones."""

import numpy as np

from mlconform.oracles.materiality import largest, off_by, score_limit
from mlconform.oracles.sparse.certificate import SparseCertificate
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Trial


def material_error(trial: Trial) -> Finding | None:
    certificate = SparseCertificate(trial)
    optimum, findings = certificate.optimum, []
    limit = score_limit(optimum.predictions(trial["X"]), float(np.ptp(trial["y"])), certificate.rounding)
    for name, rows, got in certificate.shown:
        best, doubt = optimum.predictions(rows), certificate.doubt * optimum.reach_of_predictions(rows)
        if (known := np.isfinite(doubt)).any():
            what = f"the {name}, at row {{}}"
            findings.append(off_by(np.where(known, got, best), best, limit, np.where(known, doubt, 0), what))
    return largest(findings)
