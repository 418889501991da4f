import { soak } from "../undo/model/reverse.ts";

soak(0);
