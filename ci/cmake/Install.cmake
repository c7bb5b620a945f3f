# The data that every kind of install has. Each tool installs itself where it is defined.

install(DIRECTORY corpus DESTINATION ${CMAKE_INSTALL_DATADIR}/weir)
install(FILES ci/slurm/campaign.sbatch DESTINATION ${CMAKE_INSTALL_DATADIR}/weir)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weir)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weir)
