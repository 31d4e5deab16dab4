- name: summary
  data_type: string
  description: >
    A summary of the problem. The service desk reads this first, so help the user to say what they were doing,
    what they expected and what they saw. Remind them that screenshots can be added later in the portal, that
    urgent problems are better phoned in, and that they will get an email whenever the ticket changes hands.
- {name: title, data_type: string, description: A title.}
