// What a reload keeps: the model, a running fit, and each model's conversation and view.

const key = (name) => `isoline ${name}`;

export const recall = (name) => JSON.parse(localStorage.getItem(key(name)));
export const remember = (name, value) => localStorage.setItem(key(name), JSON.stringify(value));
export const forget = (name) => localStorage.removeItem(key(name));
