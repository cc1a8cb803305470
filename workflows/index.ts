export { ask } from './ask';
export { debate } from './debate';
export { nearMisses } from './experiment/near-misses';
export { solo } from './experiment/solo';
export { baseline } from './experiment/baseline';
export { evaluation } from './experiment/evaluation';
export { experiment, identifyModels } from './experiment/experiment';
export { webhook } from './webhook';
export { oneCall } from './experiment/one-call';
