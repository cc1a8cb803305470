export { debate } from './debate';
export { nearMisses } from './near-misses';
