// RFC 3161 timestamps. They have an entry of their own, because pkijs is slow to load. All of it runs in a browser too.
export { type TimestampAnchorOptions, type TimestampedCheckpoint, timestampAnchor } from "./anchor.js";
export { type RequestTimestampOptions, requestTimestamp, type Timestamp } from "./request.js";
