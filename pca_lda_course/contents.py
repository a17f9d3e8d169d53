"""The course's notebooks, as paths relative to notebooks/ without the file extension."""

LESSONS = [
    "00_start_here",
    "01_linear_algebra",
    "02_pca_from_scratch",
    "03_lda_from_scratch",
    "03b_lda_as_a_classifier",
    "04_santander_cleaning",
    "05_pca_vs_lda",
    "06_qda",
    "07_when_lda_breaks",
    "08_kernels_and_sparsity",
    "09_your_own_data",
    "10_luck_and_trust",
    "11_pca_in_practice",
    "12_the_statistics_behind_it",
    "13_beyond_pca_and_lda",
]
PROJECTS = ["projects/your_own_library", "projects/the_audit", "projects/from_a_blank_page"]
SOLUTIONS = [name.replace("/", "/solutions/") for name in PROJECTS]
PROGRESS = "my_progress"
NOTEBOOKS = [*LESSONS, *PROJECTS, *SOLUTIONS, PROGRESS]
