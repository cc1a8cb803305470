import type { ComponentChildren, VNode } from 'preact';
import { levelSchema } from '../../../domain/debate/memo';
import type { RiskLevels } from '../../../domain/render/document';
import { capital } from '../../../domain/render/words';

const LEVELS = levelSchema.options;
const letter = (index: number): string => String.fromCharCode(65 + index);

/** A table of risks, as a matrix and a list. Risks go by letter, since receipts go by number. */
export function Risks(props: { head: string[]; rows: ComponentChildren[][]; risks: RiskLevels[] }): VNode {
  const { head, rows, risks } = props;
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
        {rows.map(([name, ...details], index) => (
          <li>
            <span class="pin">{letter(index)}</span>
            <div>
              <strong>{name}</strong>
              <div class="details">
                {details.map((detail, column) => (
                  <span>
                    <small>{head[column + 1]}:</small> {detail}
                  </span>
                ))}
              </div>
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
}
