# moot run -c examples/tools/moot.yaml -m PROVIDER/MODEL "Should we give Harbour a 20% discount to renew?"
tools:
  crm: { command: [node, crm.js], allow: [find_account], seats: [customer_voice, risk_officer] }
