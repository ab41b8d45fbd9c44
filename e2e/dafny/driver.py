"""Shapes.Mix, with the fault that the argument names."""

import json
import sys

fault = sys.argv[1]
for line in sys.stdin:
    given = json.loads(line)["inputs"]
    items, text, scale = given["sorted"], given["text"], given["scale"]
    last = items[-1] * (1 if scale == "None" else scale["Some"]["value"]) if items else None
    width = len(text.encode("utf-16-le")) // 2 if fault == "utf16" else len(text)
    echo = [given["tree"], text + "é", given["pair"][1] if given["pair"][0] else "Red"]
    answer: object = {"result": {"last": last, "echo": echo, "width": width}}
    if fault == "skips":
        answer = {"skip": "too hard"}
    elif fault == "throws" and len(items) > 1:
        answer = {"error": "two is too many"}
    elif fault == "crashes" and items:
        sys.exit("out of luck")
    print("hello" if fault == "chatters" else json.dumps(answer), flush=True)
