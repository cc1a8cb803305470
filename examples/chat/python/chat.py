"""Holds a debate and asks about it, with OpenAI's own client. Usage: chat.py QUESTION FOLLOW_UP"""

import os
import sys

from openai import APIStatusError, OpenAI

client = OpenAI(
    base_url=os.environ.get("MOOT_URL", "http://127.0.0.1:8420") + "/v1",
    api_key=os.environ.get("MOOT_API_TOKEN", "none"),
)
question, follow_up = sys.argv[1:]
messages = [{"role": "user", "content": question}]

try:
    print("Models:", *(model.id for model in client.models.list()), file=sys.stderr)
    memo = ""
    for chunk in client.chat.completions.create(
        model="moot/decision", messages=messages, reasoning_effort="low", stream=True
    ):
        delta = chunk.choices[0].delta
        print(getattr(delta, "reasoning", ""), end="", file=sys.stderr)
        memo += delta.content or ""
    print(memo)

    messages += [{"role": "assistant", "content": memo}, {"role": "user", "content": follow_up}]
    reply = client.chat.completions.create(model="moot/decision", messages=messages)
    print(reply.choices[0].message.content)
    if reply.usage:
        print(f"The answer took {reply.usage.total_tokens} tokens.", file=sys.stderr)
except APIStatusError as error:
    sys.exit(f"{type(error).__name__} ({error.code}): {error.message}")
