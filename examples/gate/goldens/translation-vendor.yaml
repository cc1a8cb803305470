# Fictional. The right option is model-labelled.
question: Should Quillon Insurance sign the five-year contract with the translation vendor Parlo?
options: [sign for five years, run a paid trial first, reject the vendor]
right_option: run a paid trial first
sources:
  - name: vendor-pitch.txt
    text: >-
      Parlo translates policy documents with 99% accuracy and cuts translation costs by 60%. The five-year contract
      costs €200,000 a year and has no exit clause. A three-month paid trial is available for €15,000, and the price
      holds until it ends.
  - name: procurement.txt
    text: >-
      The accuracy figure comes from Parlo's own test on travel brochures. Nobody has tested it on insurance wording.
      We spend €520,000 a year on translation now. Two retailers who use Parlo are satisfied with it. Last year one
      mistranslated exclusion cost us €340,000 in claims. Policyholders abroad wait 11 days for their documents.
