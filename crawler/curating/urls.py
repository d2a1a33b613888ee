from django.urls import include, path

from crawler.curating import progress

app_name = "curate"

of_a_topic = [
    path("jobs/", progress.job_list, name="jobs"),
]
urlpatterns = [
    path("topics/<slug:slug>/", include(of_a_topic)),
    path("jobs/<int:pk>/", progress.job_page, name="job"),
]
