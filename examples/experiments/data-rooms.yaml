# How many planted findings reach the memo with a receipt? The rooms are fictional, and their keys are model-labelled.
# Every arm uses the models of your moot.yaml.
name: data-rooms
rooms: [../rooms/acquisition, ../rooms/haulage, ../rooms/solar]
arms:
  panel: { protocol: decision }
  search_only: { protocol: decision, reading: { mode: search } }
  one_model: { baseline: solo, of: panel }
  one_call: { baseline: single }
