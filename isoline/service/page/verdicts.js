// Verdicts, in words. Colour and sign only repeat them.

export const VERDICTS = {
  contradicted: "contradicted",
  unverified: "unverified",
  supported: "agrees with the model",
  background: "background",
};
