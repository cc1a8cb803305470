# Fictional. The right option is model-labelled.
question: Should Harbour Clinics extend text reminders to all twelve clinics?
options: [extend to all, run another pilot, stop]
constraints: { budget: $60k a year }
right_option: extend to all
sources:
  - name: pilot.txt
    text: >-
      For six months, 9,400 appointments at four clinics were assigned at random to a reminder or to none. Missed
      appointments fell from 14% to 8% with a reminder, and the fall was alike at all four clinics. Only 1% of patients
      opted out. Patients over 80 often had no mobile number on file.
  - name: costs.txt
    text: >-
      Reminders for all twelve clinics would cost $38,000 a year. Each missed appointment costs $95, and the clinics
      book 56,000 a year. The privacy officer has approved the wording, which names no condition or doctor. The
      contract can be ended with one month's notice. Setting up takes one administrator three weeks.
