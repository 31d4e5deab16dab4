"""Where an output reaches the model, and what reads it there. The rules on outputs share this."""
