import type { VNode } from 'preact';

/** Jumps to the sections that follow it. The address is taken, so these are no links. */
export function Contents({ titles }: { titles: string[] }): VNode | null {
  const jump = (from: Element, index: number): void => {
    const section = from.closest('nav')?.parentElement?.querySelectorAll<HTMLElement>(':scope > section')[index];
    section?.setAttribute('tabindex', '-1');
    section?.focus({ preventScroll: true });
    section?.scrollIntoView();
  };
  return titles.length < 2 ? null : (
    <nav class="contents" aria-label="Sections">
      {titles.map((title, index) => (
        <button class="link" onClick={({ currentTarget }) => jump(currentTarget, index)}>
          {title}
        </button>
      ))}
    </nav>
  );
}
