# moot run -c examples/protocols/moot.yaml -p delphi "Will the new warehouse open before June?"
protocols: [./delphi.ts, ./premortem.ts]
protocol_settings:
  delphi: { rounds: 3, agreement: 10 }
