"""Trains, calibrates and exports the embedded model."""

import argparse
import hashlib
import json
import logging
import shutil
import sys
import zlib
from collections import Counter
from pathlib import Path

import torch

from clara.minds.embedded.model import CALIBRATION, ENCODER, VOCABULARY, WEIGHTS, WORDS, Model
from clara.minds.embedded.tokens import Tokenizer
from training import ROOT
from training.base import BASE, load_base
from training.calibrate import calibrate
from training.corpus import ANY, Case, CorpusError, read_corpus
from training.export import export_network, export_words
from training.fit import fit
from training.network import Network
from training.overlap import Reserved
from training.retrieval import fit_retrieval, shortlisted

PASSES = 5.5
HELD_OUT_ONE_IN = 16
SIZE_LIMIT = 40_000_000

log = logging.getLogger(__name__)


def _held_out(case: Case) -> bool:
    """Cases that share a question or a fact fall on the same side."""
    key = case.text.text if case.job == "customer" else case.context or case.text.text
    return case.job != "remark" and key != ANY and zlib.crc32(key.lower().encode()) % HELD_OUT_ONE_IN == 0


def _fine_tune(cases: list[Case], passes: float, checkpoint: Path, earlier: Path | None) -> None:
    network = Network()
    if earlier:
        saved = torch.load(earlier)
        network.load_state_dict(saved["network"])
    else:
        texts = [text for case in cases for text in (case.text.text, case.context, case.setting)]
        base, vocabulary, words = load_base(texts)
        network.start_from(base)
        saved = {"words": words, "vocabulary": vocabulary, "files": set(), "about": {"passes": 0}}
    fit(network, saved["words"], Tokenizer(saved["vocabulary"]), cases, passes, saved["files"])
    counts = dict(Counter(case.job for case in cases))
    about = {"base": BASE, "passes": saved["about"]["passes"] + passes, "cases": counts}
    files = {case.file for case in cases}
    torch.save(saved | {"network": network.state_dict(), "files": files, "about": about}, checkpoint)


def _export(checkpoint: Path, trained_on: list[Case], held_out: list[Case], folder: Path) -> None:
    saved = torch.load(checkpoint)
    network = Network()
    network.load_state_dict(saved["network"])
    export_network(network, folder / ENCODER)
    (folder / VOCABULARY).write_text(json.dumps(saved["vocabulary"], ensure_ascii=False), encoding="utf-8")
    retrieval = fit_retrieval(saved["words"], Tokenizer(saved["vocabulary"]), trained_on)
    export_words(saved["words"], retrieval, folder / WORDS)
    digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in (VOCABULARY, WORDS)))
    about = saved["about"] | {"embedder": f"embedded-{digest.hexdigest()[:12]}"}
    (folder / CALIBRATION).write_text(json.dumps(about | {"temperatures": {}, "thresholds": {}}))
    model = Model(folder)
    (folder / CALIBRATION).write_text(json.dumps(about | calibrate(model, held_out), indent=1) + "\n")
    log.info("retrieval: %s", shortlisted(model, held_out))


def _install(folder: Path, destination: Path) -> None:
    names = (ENCODER, WORDS, VOCABULARY, CALIBRATION)
    size = sum((folder / name).stat().st_size for name in names)
    if size > SIZE_LIMIT:
        sys.exit(f"The weights in {folder} take {size:,} bytes, over the limit of {SIZE_LIMIT:,}.")
    destination.mkdir(exist_ok=True)
    copies = [Path(shutil.copy(folder / name, destination / f"{name}.new")) for name in names]
    for copy in copies:
        copy.replace(copy.with_suffix(""))
    log.info("%s holds %.1f MB", destination, size / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=float, default=PASSES, help="passes over the corpus")
    parser.add_argument(
        "--run", type=Path, default=ROOT / "training/runs/latest", help="the checkpoint's folder"
    )
    parser.add_argument(
        "--go-on-from", type=Path, help="an earlier run's checkpoint.pt, in place of the base"
    )
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument(
        "--export-only", action="store_true", help="calibrate and export the run's checkpoint"
    )
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for name in ("training", __name__):
        logging.getLogger(name).setLevel(logging.INFO)
    torch.manual_seed(0)

    try:
        written = read_corpus()
    except CorpusError as error:
        sys.exit(str(error))
    reserved = Reserved()
    cases = [case for case in written if not reserved.holds(case)]
    trained_on = [case for case in cases if not _held_out(case)]
    held_out = [case for case in cases if _held_out(case)]
    dropped = len(written) - len(cases)
    log.info(
        "%d to train on, %d to calibrate on, %d dropped as evaluation text",
        len(trained_on),
        len(held_out),
        dropped,
    )

    options.run.mkdir(parents=True, exist_ok=True)
    checkpoint = options.run / "checkpoint.pt"
    if not options.export_only:
        _fine_tune(trained_on, options.passes, checkpoint, options.go_on_from)
    _export(checkpoint, trained_on, held_out, options.run)
    _install(options.run, options.out)


if __name__ == "__main__":
    main()
