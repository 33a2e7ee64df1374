export const LAUNCH = "Acme launches solar-powered delivery drone for rural clinics";
export const LAUNCH_REWORDED = "Rural clinics get a solar-powered delivery drone from Acme";

export const ARTICLE = `The city council approved a harbour bridge on Tuesday after a debate that ran late into the
night. The crossing will cost 84 million and replace a ferry that has carried commuters for generations. Mayor Okafor
called the vote a turning point for the eastern districts, where journeys to work can take an hour. Ferry crews fear
for their jobs and promised to challenge the decision in court. Construction should begin in spring, once surveys of
the seabed are complete and a contractor has been chosen.`;

export const REPORT = {
  title: "Council approves harbour bridge after late debate",
  body: "The crossing will cost 84 million and replace the ferry that carries commuters from the eastern districts.",
};
/** Too freely worded to match by its title. */
export const REPORT_REWORDED = {
  title: "Ferry To Be Replaced As Harbour Bridge Wins Backing",
  body: "Commuters in the eastern districts will get a fixed crossing, the council decided, at a cost of 84 million.",
};

export function noModel(): never {
  throw new Error("the model was not to be used");
}
