import { onBothStores } from './places';
import { confidentiality } from './suite/confidentiality';
import { retention } from './suite/retention';
import { searching } from './suite/searching';
import { storing } from './suite/storing';
import { tampering } from './suite/tampering';

// One file, so that one PostgreSQL serves them all.
onBothStores((newPlace, server) => {
  describe('storing', () => storing(newPlace));
  describe('searching', () => searching(newPlace));
  describe('tampering', () => tampering(newPlace));
  describe('retention', () => retention(newPlace));
  describe('confidentiality', () => confidentiality(newPlace, server));
});
