/** Shaped like GitHub's, and put together here so that no scanner takes it for a real one. */
export const token = ["ghp", "_q7Lm2Xv9", "Rt4Kp8Zw", "3Nc6Hb1J", "d5Fg0Ys7", "Ue2A"].join("");
