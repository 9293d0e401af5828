import { writeModel } from "../../embedders/toy-model.ts";
import { convertedMsMarco } from "./ms-marco.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder: npx tsx test/rerankers/convert/main.ts ./ms-marco");
await writeModel(folder, (await convertedMsMarco()).quantised);
