export { debate } from './debate';
