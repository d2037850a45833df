import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { RangeBuilder } from "@audit-record/chain/internal";
import { checkBatch } from "./checking/check-batch.js";
import type { Batch } from "./framing/batch.js";

const port = parentPort as MessagePort;
const builder = new RangeBuilder(workerData);

port.on("message", (job: Batch & { fromStore: boolean }) => port.postMessage(checkBatch(job, builder, job.fromStore)));
