import type { VNode } from 'preact';
import { capital } from '../../../domain/render/words';
import { levelSchema, type Memo } from '../../../domain/debate/memo';
import { Section } from '../parts/basics';

const LEVELS = levelSchema.options;
const letter = (index: number): string => String.fromCharCode(65 + index);

/** Risks go by letter, since receipts go by number. */
export function Risks({ risks }: Pick<Memo, 'risks'>): VNode {
  const cell = (likelihood: number, impact: number): VNode => (
    <td class={`heat-${likelihood + impact}`}>
      {risks.map(
        (risk, index) =>
          risk.likelihood === LEVELS[likelihood] &&
          risk.impact === LEVELS[impact] && <span class="pin">{letter(index)}</span>,
      )}
    </td>
  );
  return (
    <Section title="Risks">
      <div class="risks">
        <table class="matrix">
          <caption>Likelihood (rows) by impact (columns)</caption>
          <tbody>
            {[2, 1, 0].map((likelihood) => (
              <tr>
                <th scope="row">{capital(LEVELS[likelihood] as string)}</th>
                {[0, 1, 2].map((impact) => cell(likelihood, impact))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <td />
              {LEVELS.map((level) => (
                <th scope="col">{capital(level)}</th>
              ))}
            </tr>
          </tfoot>
        </table>
        <ol>
          {risks.map(({ risk, likelihood, impact, mitigation }, index) => (
            <li>
              <span class="pin">{letter(index)}</span>
              <div>
                <strong>{risk}</strong>
                <div>{mitigation}</div>
                <small>
                  {capital(likelihood)} likelihood, {impact} impact
                </small>
              </div>
            </li>
          ))}
        </ol>
      </div>
    </Section>
  );
}
