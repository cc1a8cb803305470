# moot run -f examples/duel/brief.yaml
protocol: duel
question: A lender must be able to explain every automated refusal of credit, even at some cost in accuracy.
