# moot run -c examples/council/moot.yaml -f examples/council/question.txt -m PROVIDER/MODEL   (or --local)
protocol: council
council:
  peer_ranking: true
  roles:
    - id: accountant
      system_prompt: You are a cautious accountant. Answer in under 120 words, and put cash flow first.
    - id: engineer
      system_prompt: You are a senior engineer. Answer in under 120 words, and put upkeep and failure modes first.
    - id: buyer
      system_prompt: You have negotiated software contracts for years. Answer in under 120 words, and put lock-in first.
