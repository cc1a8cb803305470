// A Delphi forecast: experts estimate alone, hear the group without names, and estimate again until they agree.
import { block, briefBlock, defineProtocol } from 'moot/protocol';
import { z } from 'zod';

const EXPERTS: Record<string, string> = {
  statistician: 'You start from base rates: how often such things happen.',
  insider: 'You reason from the particulars of this case.',
  skeptic: 'You look for what the other forecasters will have missed.',
};

const Forecast = z.object({
  reasons: z.string().describe('two or three sentences'),
  probability: z.int().min(0).max(100).describe('the chance in percent that the answer is yes'),
});

function median(sorted: number[]): number {
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export default defineProtocol({
  name: 'delphi',
  description: 'experts forecast alone, then revise without knowing who said what',
  seats: Object.keys(EXPERTS),
  settings: z.object({ rounds: z.int().min(1).max(10).default(3), agreement: z.number().min(0).default(10) }),
  estimate: (_brief, _settings, { rounds }) =>
    Object.keys(EXPERTS).map((seat) => ({ seat, calls: rounds, reads: 1, writes: 'verdict', seesSources: true })),

  async run(debate, { rounds, agreement }) {
    const table = ['| Round | Lowest | Median | Highest |', '| --- | --- | --- | --- |'];
    let request = 'Give your own forecast.';
    for (let round = 1; ; round++) {
      const prompt = (seat: string): string => `${briefBlock(debate.brief)}\n\n${EXPERTS[seat]} ${request}`;
      const replies = await debate.askAll(Object.keys(EXPERTS), prompt, Forecast, { round, quorum: 2 });
      // In order of probability, so that no place in the list gives an expert away.
      const forecasts = replies.map(({ reply }) => reply).sort((a, b) => a.probability - b.probability);
      const chances = forecasts.map(({ probability }) => probability);
      const [lowest, middle, highest] = [Math.min(...chances), median(chances), Math.max(...chances)];
      const views = forecasts.map(({ probability, reasons }) => `- ${probability}%: ${reasons}`).join('\n');
      table.push(`| ${round} | ${lowest}% | ${middle}% | ${highest}% |`);

      const agreed = highest - lowest <= agreement;
      if (agreed || round === rounds) {
        if (!agreed) debate.warn(`The experts ended ${highest - lowest} points apart.`);
        return { answer: `The panel's median forecast is **${middle}%**.\n\n${table.join('\n')}\n\n${views}` };
      }
      request = `The panel's last round follows. Change your forecast only for a reason.\n\n${block('panel', views)}`;
    }
  },
});
