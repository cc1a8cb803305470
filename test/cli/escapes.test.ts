import { newProject, type Project } from '../support/project';

/** Sets the window's title, clears the screen by the one-byte form, and reverses the text. */
const ESCAPES = 'x\x1b]0;title\x07\x9b2J\u202ey';

let project: Project;

beforeAll(async () => {
  project = await newProject();
});
afterAll(() => project.close());

test.each([
  ['an unknown option', ['run', `--${ESCAPES}`]],
  ['an unknown command', [ESCAPES]],
  ["a nested command's unknown option", ['audit', 'verify', `--${ESCAPES}`]],
  ['a value that is not among the choices', ['list', '--status', ESCAPES]],
  ['a value that moot refuses', ['run', 'Go?', '--constraint', ESCAPES]],
  ['a path', ['run', '-f', ESCAPES]],
  ['an ID', ['show', ESCAPES]],
])('an error that quotes %s drops its terminal escapes', async (_, args) => {
  const { code, out, err } = await project.moot(...args);
  expect({ code, out }).toEqual({ code: 2, out: '' });
  expect(err).toContain('x]0;title2Jy');
  expect(err).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});
