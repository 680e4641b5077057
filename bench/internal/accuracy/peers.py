"""peers.py JSCPD: score the pairs of one catalog by other tools. JSON comes in on stdin, and goes out on stdout."""
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from datasketch import MinHash
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_TOKENS = 256  # The model was trained on no longer texts.

Texts = dict[str, str]
Scorer = Callable[[str, str], float]


def tfidf(texts: Texts) -> Scorer:
    row = {name: n for n, name in enumerate(texts)}
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts.values())
    return lambda a, b: float(vectors[row[a]].multiply(vectors[row[b]]).sum())


def minhash(bodies: Texts) -> Scorer:
    sketches = {name: MinHash(num_perm=256) for name in bodies}
    for name, body in bodies.items():
        words = re.findall(r"\w+", body.lower())
        sketches[name].update_batch([" ".join(words[n:n + 5]).encode() for n in range(max(1, len(words) - 4))])
    return lambda a, b: float(sketches[a].jaccard(sketches[b]))


def embedding(texts: Texts) -> Scorer:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MODEL_TOKENS)
    encoder = tokenizer.compile()
    session = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = {}
    for name, text in texts.items():
        ids = np.array([encoder.encode(text[:20 * MODEL_TOKENS]).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        vectors[name] = mean / np.linalg.norm(mean)
    return lambda a, b: float(vectors[a] @ vectors[b])


def jscpd(program: str, bodies: Texts) -> Scorer:
    """The share of the shorter body's lines that are in clones between the two."""
    names = list(bodies)
    lines: Counter[frozenset[str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for n, name in enumerate(names):
            Path(folder, f"{n}.md").write_text(bodies[name], encoding="utf-8")
        subprocess.run([program, "--silent", "--reporters", "json", "--output", f"{folder}/out", folder], check=True, capture_output=True)
        for clone in json.loads(Path(folder, "out/jscpd-report.json").read_text(encoding="utf-8"))["duplicates"]:
            files = (Path(clone[side]["name"]).name.partition(".")[0] for side in ("firstFile", "secondFile"))
            lines[frozenset(names[int(n)] for n in files)] += clone["lines"]
    return lambda a, b: lines[frozenset((a, b))] / (1 + min(bodies[a].count("\n"), bodies[b].count("\n")))


def main(jscpd_program: str) -> None:
    request = json.load(sys.stdin)
    asked = sorted({name for pair in request["pairs"] for name in pair})
    bodies, descriptions = ({name: request[part][name] for name in asked} for part in ("bodies", "descriptions"))
    peers = {
        "scikit-learn TF-IDF": tfidf({name: f"{request['descriptions'][name]} {body}" for name, body in request["bodies"].items()}),
        "MiniLM, description": embedding(descriptions),
        "MiniLM, body": embedding(bodies),
        "MinHash": minhash(bodies),
        "jscpd": jscpd(jscpd_program, bodies),
    }
    json.dump([{"name": name, "pairs": [{"left": a, "right": b, "score": scorer(a, b)} for a, b in request["pairs"]]} for name, scorer in peers.items()], sys.stdout)


main(*sys.argv[1:])
