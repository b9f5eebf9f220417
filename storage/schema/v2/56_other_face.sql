-- The list of exceptions looks for these few among all the punches of all time.
CREATE INDEX punches_with_other_face ON punches (at) WHERE liveness = 'other face';
