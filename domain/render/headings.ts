const LANGUAGES = ['en', 'de', 'fr', 'es'] as const;
type Language = (typeof LANGUAGES)[number];

/** A result's fixed words, in English, German, French and Spanish. */
const TABLE = {
  recommendation: ['Recommendation', 'Empfehlung', 'Recommandation', 'Recomendación'],
  conditions: ['Conditions', 'Bedingungen', 'Conditions', 'Condiciones'],
  reasons: ['Reasons', 'Gründe', 'Motifs', 'Motivos'],
  topRisks: ['Top risks', 'Wichtigste Risiken', 'Principaux risques', 'Riesgos principales'],
  strongestDissent: ['Strongest dissent', 'Stärkste Gegenstimme', 'Principale objection', 'Principal objeción'],
  options: ['The options', 'Die Optionen', 'Les options', 'Las opciones'],
  option: ['Option', 'Option', 'Option', 'Opción'],
  for: ['For', 'Dafür', 'Pour', 'A favor'],
  against: ['Against', 'Dagegen', 'Contre', 'En contra'],
  backers: ['Backed by', 'Unterstützt von', 'Soutenue par', 'Apoyada por'],
  constraints: ['Constraints', 'Vorgaben', 'Contraintes', 'Restricciones'],
  constraint: ['Constraint', 'Vorgabe', 'Contrainte', 'Restricción'],
  status: ['Status', 'Stand', 'État', 'Estado'],
  why: ['Why', 'Warum', 'Pourquoi', 'Por qué'],
  yes: ['met', 'erfüllt', 'respectée', 'se cumple'],
  no: ['broken', 'verletzt', 'non respectée', 'no se cumple'],
  unknown: ['unknown', 'unbekannt', 'inconnu', 'se desconoce'],
  risks: ['Risks', 'Risiken', 'Risques', 'Riesgos'],
  risk: ['Risk', 'Risiko', 'Risque', 'Riesgo'],
  likelihood: ['Likelihood', 'Wahrscheinlichkeit', 'Probabilité', 'Probabilidad'],
  impact: ['Impact', 'Auswirkung', 'Impact', 'Impacto'],
  mitigation: ['Mitigation', 'Gegenmaßnahme', 'Parade', 'Mitigación'],
  low: ['low', 'gering', 'faible', 'bajo'],
  medium: ['medium', 'mittel', 'moyen', 'medio'],
  high: ['high', 'hoch', 'élevé', 'alto'],
  conflicts: [
    'Where the documents disagree',
    'Wo sich die Unterlagen widersprechen',
    'Où les documents se contredisent',
    'Dónde se contradicen los documentos',
  ],
  questions: [
    'What to ask for before signing',
    'Vor der Unterschrift zu klären',
    'À demander avant de signer',
    'Qué pedir antes de firmar',
  ],
  nextSteps: ['Next steps', 'Nächste Schritte', 'Prochaines étapes', 'Próximos pasos'],
  action: ['Action', 'Maßnahme', 'Action', 'Acción'],
  owner: ['Owner', 'Zuständig', 'Responsable', 'Responsable'],
  when: ['When', 'Bis wann', 'Échéance', 'Plazo'],
  wouldChange: [
    'What would change the recommendation',
    'Was die Empfehlung ändern würde',
    'Ce qui changerait la recommandation',
    'Qué cambiaría la recomendación',
  ],
  dissent: ['Dissent', 'Gegenstimmen', 'Objections', 'Objeciones'],
  changed: [
    'What the debate changed',
    'Was die Debatte verändert hat',
    'Ce que le débat a changé',
    'Qué cambió el debate',
  ],
  appendix: ['Appendix', 'Anhang', 'Annexe', 'Anexo'],
  evidence: ['Evidence', 'Belege', 'Éléments de preuve', 'Pruebas'],
  read: ['What was read', 'Was gelesen wurde', 'Ce qui a été lu', 'Qué se leyó'],
  scores: ['Scores', 'Bewertungen', 'Notes', 'Puntuaciones'],
  argument: ['Argument', 'Argument', 'Argument', 'Argumento'],
  grounding: ['Grounding', 'Fundierung', 'Fondement', 'Fundamento'],
  risk_disclosure: ['Risk disclosure', 'Offenlegung der Risiken', 'Exposé des risques', 'Exposición de riesgos'],
  actionability: ['Actionability', 'Umsetzbarkeit', 'Applicabilité', 'Aplicabilidad'],
  receipts: ['Receipts', 'Nachweise', 'Justificatifs', 'Comprobantes'],
  noReceipt: ['no receipt', 'ohne Nachweis', 'sans justificatif', 'sin comprobante'],
  unverified: ['unverified', 'ungeprüft', 'non vérifié', 'sin verificar'],
  disputed: ['disputed', 'strittig', 'contesté', 'en disputa'],
  ruling: ['Ruling', 'Entscheidung', 'Décision', 'Fallo'],
  minorityReport: ['Minority report', 'Minderheitsvotum', 'Opinion minoritaire', 'Voto particular'],
  redFlags: ['Red flags', 'Warnzeichen', 'Signaux d’alerte', 'Señales de alerta'],
  answer: ['Answer', 'Antwort', 'Réponse', 'Respuesta'],
  asks: ['Questions and answers', 'Fragen und Antworten', 'Questions et réponses', 'Preguntas y respuestas'],
  silent: [
    'The documents and the debate do not say.',
    'Die Unterlagen und die Debatte sagen dazu nichts.',
    'Les documents et le débat n’en disent rien.',
    'Los documentos y el debate no lo dicen.',
  ],
  unreceipted: [
    'Nothing in this answer was verified against the documents.',
    'Nichts in dieser Antwort wurde anhand der Unterlagen bestätigt.',
    'Rien dans cette réponse n’a été vérifié dans les documents.',
    'Nada de esta respuesta se ha verificado con los documentos.',
  ],
  ranking: ['Ranking', 'Rangfolge', 'Classement', 'Clasificación'],
  members: ['What each member said', 'Was jedes Mitglied sagte', 'Ce que chaque membre a dit', 'Qué dijo cada miembro'],
  outcome: ['Outcome', 'Ausgang', 'Résultat', 'Resultado'],
  signedOff: ['Signed off by', 'Freigegeben von', 'Approuvé par', 'Aprobado por'],
  reviews: ['Reviews', 'Prüfungen', 'Examens', 'Revisiones'],
  brief: ['The brief', 'Der Auftrag', 'La demande', 'El encargo'],
  seating: ['Who sat where', 'Besetzung', 'Composition', 'Composición'],
} satisfies Record<string, [string, string, string, string]>;

export type Headings = Record<keyof typeof TABLE, string>;

const NAMES: Record<Language, RegExp> = {
  en: /^(en\b|engl|anglais|ingl)/i,
  de: /^(de\b|deu|ger|allemand|alem)/i,
  fr: /^(fr\b|fra|fre)/i,
  es: /^(es\b|spa|esp|castell)/i,
};

/** Common words that only one of the four has, and not its neighbours. A question is too short for a statistical guess. */
const MARKERS: Record<Language, string> = {
  en: 'the we should our and of to is which what for with or how it',
  de: 'der das wir soll sollen sollten unser unsere und ist welche welches welchen für mit oder wie den ein eine nicht',
  fr: 'les nous devons devrions faut doit notre et est quel quelle pour avec du une',
  es: 'el los las debemos deberíamos debe nuestro nuestra qué cuál y cómo conviene',
};

export function languageOf({ language, question }: { language?: string; question: string }): Language {
  if (language) return LANGUAGES.find((code) => NAMES[code].test(language.replace('_', '-'))) ?? 'en';
  const words = question.toLowerCase().match(/\p{L}+/gu) ?? [];
  const votes = (code: Language): number => words.filter((word) => MARKERS[code].split(' ').includes(word)).length;
  return LANGUAGES.reduce((best, code) => (votes(code) > votes(best) ? code : best));
}

/** In the brief's language, or else the question's. English for any that the table lacks. */
export function headingsOf(brief: { language?: string; question: string }): Headings {
  const column = LANGUAGES.indexOf(languageOf(brief));
  return Object.fromEntries(Object.entries(TABLE).map(([key, words]) => [key, words[column]])) as Headings;
}
