/** The choices with the most votes, in the order in which they were first made. */
export function leadersOf(votes: string[]): string[] {
  const choices = [...new Set(votes)];
  const tally = (choice: string): number => votes.filter((vote) => vote === choice).length;
  const most = Math.max(...choices.map(tally));
  return choices.filter((choice) => tally(choice) === most);
}

/** Between tied choices the one sampled first wins, which is as fair as one more sample and costs nothing. */
export function winningSample<Sample extends { answer: string }>(samples: Sample[]): Sample | undefined {
  const [leader] = leadersOf(samples.map(({ answer }) => answer));
  return samples.find(({ answer }) => answer === leader);
}

const bare = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[*_`"“”]|[.!\s]+$/g, '')
    .replace(/[.!\s]+$/, '')
    .trim();

/** The option on a free-text reply's last "Answer:" line. Nothing is guessed from the rest. */
export function optionNamedIn(text: string, options: string[]): string | undefined {
  const named = [...text.matchAll(/answer[*_]*:[*_]*\s*(.{1,1100})/gi)].at(-1)?.[1];
  return named === undefined ? undefined : options.find((option) => bare(option) === bare(named));
}
