"""The five papers as recipes, and the parts they share. Importing this loads none of them."""

# A recipe is the module of the same name in `papers`, with a `plan(inputs)` function.
RECIPES = {
    "bilstm-oversampling": "Faza et al.: fastText and a BiLSTM, with three oversamplers",
    "smote-classics": "Sutikman et al.: TF-IDF and four classifiers, with and without SMOTE",
    "semantic-expansion": "Synonyms chosen by Lesk and BERT, then CNN, BiGRU and BiLSTM",
    "lstm-youtube": "Salim and Suhartono: LSTM against BiLSTM, applied to YouTube comments",
    "svm-synonyms": "Wikandiputra et al.: an SVM with lexicon features and synonyms",
}
