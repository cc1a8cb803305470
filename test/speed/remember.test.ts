import { remembering } from '../../domain/remember';

test('a result is made once for equal arguments, and again only after 200 others were used since', () => {
  const make = jest.fn((names: string[]) => ({ names }));
  const made = remembering(make);
  const [busy, idle] = [made(['busy']), made(['idle'])];

  for (let other = 0; other < 199; other++) {
    expect(made(['busy'])).toBe(busy);
    made([`${other}`]);
  }

  expect(make).toHaveBeenCalledTimes(201);
  expect(made(['idle'])).not.toBe(idle);
});
