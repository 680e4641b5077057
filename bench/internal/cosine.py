"""cosine.py DIR [--compare]: scikit-learn's sparse cosine over SKILL.md bodies, with overlap's tokens.

Prints the number of pairs at or above 0.5; with --compare, also how they differ from the output of
"overlap prose --json", which it reads from standard input.
"""
import json
import os
import re
import sys

from scipy.sparse import triu
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

FUNCTION_WORDS = """an and are as at be but by can do does for from has have if in into is it its no not of on or
so than that the their then there these they this to was we were when which will with you your""".split()
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|\Z)")
UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"
RUN = re.compile(f"[{UNSPACED}]+")


def body(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = FRONT_MATTER.sub("", file.read(), count=1)
    return RUN.sub(lambda run: " " + " ".join(a + b for a, b in zip(run[0], run[0][1:])) + " ", text)


def main(root: str, *options: str) -> None:
    paths = sorted(os.path.join(folder, "SKILL.md") for folder, _, names in os.walk(root) if "SKILL.md" in names)
    counts = CountVectorizer(token_pattern=r"[^\W_]{2,}", stop_words=FUNCTION_WORDS).fit_transform(map(body, paths))
    vectors = normalize(counts.astype(float))
    cosines = triu(vectors @ vectors.T, k=1, format="coo")
    close = cosines.data >= 0.5 - 1e-12
    print(close.sum())
    if "--compare" in options:
        own = {frozenset(os.path.normpath(paths[i]) for i in pair) for pair in zip(cosines.row[close], cosines.col[close])}
        listed = {frozenset((pair["a_path"], pair["b_path"])) for pair in json.load(sys.stdin)["candidates"]}
        print(f"prose lists {len(listed)} pairs; {len(listed - own)} are only its own, and {len(own - listed)} only scikit-learn's")


main(*sys.argv[1:])
