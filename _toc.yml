format: jb-book
root: book/index
parts:
  - caption: Try it
    chapters:
      - file: book/playground
  - caption: Section 11.6, in an hour
    chapters:
      - file: book/big_picture
      - file: book/early_stopping
      - file: book/regularizers
      - file: book/example_11_14
  - caption: Estimating error
    chapters:
      - file: book/cross_validation
      - file: book/bias_and_variance
      - file: book/bootstrap
      - file: book/when_validation_lies
  - caption: Linear models
    chapters:
      - file: book/ridge
      - file: book/lasso
      - file: book/ridge_in_disguise
      - file: book/information_criteria
      - file: book/stopping_is_ridge
      - file: book/boosting
  - caption: Large models
    chapters:
      - file: book/classification
      - file: book/networks
      - file: book/double_descent
      - file: book/real_data
  - caption: Appendices
    chapters:
      - file: book/backpropagation
      - file: book/your_own_data
      - file: book/in_other_libraries
  - caption: Practice
    chapters:
      - {file: book/practice/big_picture, title: Errors and capacity}
      - {file: book/practice/early_stopping, title: Early stopping}
      - {file: book/practice/regularizers, title: Regularizers}
      - {file: book/practice/cross_validation, title: Test sets and cross-validation}
      - {file: book/practice/bias_and_variance, title: "Bias, variance and learning curves"}
      - {file: book/practice/bootstrap, title: The bootstrap and bagging}
      - {file: book/practice/when_validation_lies, title: Data leakage}
      - {file: book/practice/ridge, title: Ridge regression and principal components}
      - {file: book/practice/lasso, title: The lasso and subset selection}
      - {file: book/practice/ridge_in_disguise, title: Priors and noisy inputs}
      - {file: book/practice/information_criteria, title: "Cp, AIC, BIC and GCV"}
      - {file: book/practice/stopping_is_ridge, title: Early stopping and ridge regression}
      - {file: book/practice/boosting, title: Boosting}
      - {file: book/practice/classification, title: Classification}
      - {file: book/practice/networks, title: Regularizing a neural network}
      - {file: book/practice/double_descent, title: Double descent}
      - {file: book/practice/real_data, title: Real data}
      - {file: book/practice/backpropagation, title: Backpropagation and optimizers}
      - {file: book/practice/in_other_libraries, title: In scikit-learn and PyTorch}
  - caption: Assignments
    chapters:
      - {file: book/assignments/stopping, title: Early stopping}
      - {file: book/assignments/penalties, title: Regularizers}
      - {file: book/assignments/project, title: Project}
  - caption: Reference
    chapters:
      - file: book/reference/setup
      - file: book/reference/instructors
      - file: book/reference/course_plan
      - file: book/reference/grading
      - file: book/reference/lectures
      - file: book/reference/glossary
      - file: book/reference/notation
      - file: book/reference/recipes
      - file: book/reference/api
      - file: book/reference/extending
      - file: book/reference/csv
      - file: book/reference/browser
      - file: book/reference/links
      - file: book/reference/methods
      - file: book/reference/textbook
      - file: book/reference/credit
      - file: book/reference/maintaining
