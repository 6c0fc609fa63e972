import { startConcordance } from "./concordance.js";
import { startHeader } from "./header.js";
import { lookUp, startLookUp } from "./lookup.js";
import { startSenses } from "./senses.js";
import { retag, startTagging } from "./tagging.js";

const showAll = () => Promise.all([retag(), lookUp(true)]);

startHeader(showAll);
startTagging();
startLookUp();
startSenses(showAll);
startConcordance();
showAll();
